"""What the LLM methods share: templates, examples, retrieval and reading replies."""
