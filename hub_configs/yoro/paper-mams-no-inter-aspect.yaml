base: paper-mams
relations: [aspect-specific, globally-shared, opinion-word]
