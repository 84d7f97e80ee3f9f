"""What SimpAgent's and look-ahead's trainers share."""
