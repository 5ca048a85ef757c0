"""What templates show, worked out from the rules' state. Presenters never write."""
