"""Prompts for classifying text into any set of labels. They call no model."""

from .classify import rag_chain_of_thought_classify, rag_classify, simple_classify

__all__ = ["rag_chain_of_thought_classify", "rag_classify", "simple_classify"]
