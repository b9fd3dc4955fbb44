"""Ways to play a script on a simulated core."""
