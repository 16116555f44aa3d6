# A series per block of $DATA: x, median, low, high. The quartiles are a band, or whiskers.
set lmargin at screen 88.0 / WIDTH
set bmargin at screen (60 + 19.0 * KEY_LINES) / HEIGHT
set grid xtics ytics linetype 1 linecolor rgb "#e4e4e4"
if (XLOG) { set logscale x }
if (YLOG) { set logscale y }
set errorbars 0
set key font SMALL
do for [i = 1:|NAMES|] {
    set style line i linecolor rgb COLOURS[i] linewidth 1.8 pointtype MARKERS[i] \
        pointsize (MARKERS[i] ? MARK : 0) dashtype 1 + DASHED[i]
}

if (JOINED) {
    plot for [i = 1:|NAMES|] $DATA index i - 1 using 1:3:4 notitle with filledcurves \
             fillcolor rgb COLOURS[i] fillstyle transparent solid 0.16 noborder, \
         for [i = 1:|NAMES|] $DATA index i - 1 using 1:2 title NAMES[i] with linespoints linestyle i
} else {
    plot for [i = 1:|NAMES|] $DATA index i - 1 using 1:3:(0):($4 - $3) notitle \
             with vectors nohead linecolor rgb COLOURS[i] linewidth 1.5, \
         for [i = 1:|NAMES|] $DATA index i - 1 using 1:2 title NAMES[i] with points linestyle i
}
