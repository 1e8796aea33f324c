"""The composer: a compiler from equations to stories. docs/design.md describes its passes."""
