"""Keeps the files in games/locale in step with the code. docs/languages.md says how."""
