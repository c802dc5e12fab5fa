base: paper-lap14
enhancement: none
