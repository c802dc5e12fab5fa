"""Aspect-based sentiment analysis for Hugging Face transformers."""
