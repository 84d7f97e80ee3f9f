"""Find stored entries by what they mean."""
