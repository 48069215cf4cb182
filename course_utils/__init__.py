"""The helper behind the gradient-course lessons. Import from its modules."""
