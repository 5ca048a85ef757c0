"""A stored game: its log, the columns copied from it, who may see it and what it counts for.

Each decision is one function that gives the reason against, or None. Beside it, where lists need
one, is the same decision as a query, and a property test holds the two equal.
"""
