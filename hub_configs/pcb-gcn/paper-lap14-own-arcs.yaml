base: paper-lap14
enhance_outer_arcs: false
