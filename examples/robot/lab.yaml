image: lab.pgm
mode: trinary
resolution: 0.25
origin: [-3, -1.75, 0]
negate: 0
occupied_thresh: 0.65
free_thresh: 0.196
