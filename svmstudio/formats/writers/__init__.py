"""What takes points and models to other programs. One writer a file, and none needs Qt."""
