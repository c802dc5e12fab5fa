"""Draw the graph that a model really read."""

from .explanation import Explanation, explain
