# What every plot shares. gnuplot.py sets the variables and $DATA that these scripts use.
set encoding utf8
if (FORMAT eq "svg") {
    set terminal svg size WIDTH, HEIGHT dynamic noenhanced background "white" \
        font "DejaVu Sans,Verdana,sans-serif,13"
    SMALL = ",11"
    MARK = 0.8
} else {
    set terminal pngcairo size 1.5 * WIDTH, 1.5 * HEIGHT noenhanced background "white" \
        font "DejaVu Sans,10" fontscale 1.5 linewidth 1.5 pointscale 1.5
    SMALL = ",8.5"
    MARK = 1.1
}
set output OUTPUT

# The title and its note are placed in pixels, so they never meet the plot.
LINE = 18.0 / HEIGHT
do for [i = 1:|HEADING|] {
    set label HEADING[i] at screen 0.02, 1 - i * LINE left \
        font (i > TITLE_LINES ? SMALL : "") textcolor rgb (i > TITLE_LINES ? "#555555" : "black")
}
set tmargin at screen 1 - (|HEADING| + 1) * LINE
set rmargin at screen 1 - 24.0 / WIDTH

set border 3 linecolor rgb "#555555"
set tics out nomirror scale 0.5, 0 textcolor rgb "black"
set key at screen 0.5, 0.01 center bottom horizontal maxcolumns 4 Left reverse samplen 3
set xlabel XLABEL
set ylabel YLABEL
set xtics ()
set ytics ()
do for [i = 1:|XTICS|] { name = XTICS[i]; at = XTICS_AT[i]; set xtics add (name at) }
do for [i = 1:|YTICS|] { name = YTICS[i]; at = YTICS_AT[i]; set ytics add (name at) }
set xrange [XRANGE[1]:XRANGE[2]]
set yrange [YRANGE[1]:YRANGE[2]]
