"""What a stored game counts for.

Each decision is one function that gives the reason against, or None, and beside it, where
lists need one, the same decision as a query. A property test holds each pair equal.
"""
