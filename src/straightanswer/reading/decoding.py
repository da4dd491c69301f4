from straightanswer.core.decoding import decode

__all__ = ["decode"]
