base: static-rest14
enhancement: constant
enhancement_alpha: 2.0
