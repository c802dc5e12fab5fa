base: paper-mams
relations: [inter-aspect, globally-shared, opinion-word]
