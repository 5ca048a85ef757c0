"""What reviewers do: evidence of foresight, the queue, removals and clearances."""
