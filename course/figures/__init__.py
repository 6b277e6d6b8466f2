"""The lessons' figures: one module a lesson, and the style and parts that they share."""
