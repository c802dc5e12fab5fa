base: paper-mams
relations: [aspect-specific, inter-aspect, opinion-word]
