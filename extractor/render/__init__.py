"""Values to text: pages, reports and the explorer."""
