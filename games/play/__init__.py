"""The playing screen, called the board, and the result sheet that it ends on."""
