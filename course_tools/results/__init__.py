"""What becomes of the marks: statuses, feedback, insights and export."""
