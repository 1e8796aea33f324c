"""The writers of free text: trained models and language models. The key always comes from the equation."""
