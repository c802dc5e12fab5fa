base: paper-mams
relations: [aspect-specific, inter-aspect, globally-shared]
