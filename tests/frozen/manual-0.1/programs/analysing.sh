hf-absa predict examples/reviews.csv --output results.csv --report report.html
