"""Signing up and in, another device, single sign-on, merging a guest, deleting an account."""
