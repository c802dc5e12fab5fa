"""The base classes, the heads, and a folder for each architecture."""

# Importing transformers registers every model, which must not begin while one of them is half imported.
import transformers
