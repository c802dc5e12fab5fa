base: paper-rest14
enhance_outer_arcs: false
