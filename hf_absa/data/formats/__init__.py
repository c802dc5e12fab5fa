"""Labelled files, each format in a module that gives `Record`s."""
