# Coloured boxes with text. A row of $DATA is left, right, bottom, top and colour.
set lmargin at screen 1.0 * LEFT / WIDTH
set bmargin at screen (60 + 19.0 * KEY_LINES) / HEIGHT
set tics scale 0
set border 0
set key font SMALL samplen 1.5
set style fill solid 1 border linecolor rgb "white"
do for [i = 1:|TEXTS|] { set label TEXTS[i] at TEXTS_X[i], TEXTS_Y[i] center front font SMALL }

if (KEY_LINES) {
    plot $DATA using 1:3:1:2:3:4:5 notitle with boxxyerror linecolor rgb variable, \
         for [i = 1:|NAMES|] keyentry title NAMES[i] with boxes fillcolor rgb COLOURS[i]
} else {
    plot $DATA using 1:3:1:2:3:4:5 notitle with boxxyerror linecolor rgb variable
}
