"""What actions did before. Together they are an app's map."""
