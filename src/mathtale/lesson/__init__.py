"""Problems that belong together: a skill's, or a page's, with their twins."""
