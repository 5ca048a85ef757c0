"""The coach: a player's costliest habits on Improve, and practice."""
