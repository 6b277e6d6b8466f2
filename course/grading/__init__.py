"""From submitted notebooks to the gradebook, feedback and the class report."""
