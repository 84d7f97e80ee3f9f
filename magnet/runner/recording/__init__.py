"""Turn what a person does on a phone, or on a page that shows it, into a demo and a workflow."""
