"""The yardstick: about the least that a Django view could do for one move."""
