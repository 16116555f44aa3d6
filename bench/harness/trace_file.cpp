#include "trace_file.h"

#include <array>
#include <charconv>
#include <cstring>
#include <csv.h>
#include <fstream>
#include <memory>
#include <stdexcept>
#include <string_view>
#include <tuple>

namespace {

constexpr size_t CHUNK_BYTES = 1 << 16, LONGEST_ROW = 1 << 20;

enum Column { TIME, OP, ID, DELAY, COLUMNS };
constexpr std::array<const char *, COLUMNS> NAMES{"time_ns", "op", "id", "delay_ns"};

// An id may be signed or unsigned, so it takes 65 bits.
struct IdUse {
    uint64_t magnitude;
    bool negative;
    uint32_t row;

    auto id() const { return std::tie(magnitude, negative); }
};

bool equalsIgnoringCase(std::string_view text, std::string_view word) {
    return text.size() == word.size() && strncasecmp(text.data(), word.data(), word.size()) == 0;
}

// Short and printable, for a message.
std::string quoted(std::string_view text) {
    std::string shown(text.substr(0, 60));
    for (char &letter : shown)
        if (letter < ' ' || letter > '~') letter = '?';
    return "'" + shown + (text.size() > shown.size() ? "...'" : "'");
}

template <class Integer>
bool parseInteger(std::string_view text, Integer &value, int base = 10) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
    auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc() && end == text.data() + text.size();
}

// Takes libcsv's fields and rows. It keeps the first error, as none may be thrown through C.
class RowReader {
public:
    static void onField(void *text, size_t size, void *self) {
        static_cast<RowReader *>(self)->addField({static_cast<char *>(text), size});
    }

    static void onRowEnd(int terminator, void *self) {
        static_cast<RowReader *>(self)->endRow(terminator);
    }

    void fail(const std::string &cause) {
        if (error.empty()) error = "line " + std::to_string(line) + ": " + cause;
    }

    std::vector<TraceRow> rows;
    std::vector<IdUse> ids;
    std::string error;
    size_t line = 1;

private:
    void addField(std::string_view text) {
        linesInFields += static_cast<size_t>(std::count(text.begin(), text.end(), '\n'));
        text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
        text.remove_suffix(text.size() - (text.find_last_not_of(" \t") + 1));
        if (fields.size() == fieldCount) fields.emplace_back();
        fields[fieldCount++] = text;
        if (!text.empty()) filledCount = fieldCount;
    }

    void endRow(int terminator) {
        if (filledCount > 0 && error.empty()) headerWidth ? readRow() : readHeader();
        bool endsCrLf = terminator == '\n' && afterCr && fieldCount == 0;
        line += linesInFields + !endsCrLf;
        afterCr = terminator == '\r';
        fieldCount = filledCount = linesInFields = 0;
    }

    void readHeader() {
        headerWidth = fieldCount;
        if (filledCount == 1 && fields[0].find_first_of(";\t|") != std::string::npos)
            return fail("the separator must be a comma, not a semicolon, tab or bar: " +
                        quoted(fields[0]));
        auto first = fields.begin(), last = first + static_cast<ptrdiff_t>(fieldCount);
        for (size_t column = 0; column < COLUMNS; column++) {
            std::string name = NAMES[column];
            auto named = [&](const std::string &field) { return equalsIgnoringCase(field, name); };
            positions[column] = static_cast<size_t>(std::find_if(first, last, named) - first);
            auto count = std::count_if(first, last, named);
            if (count > 1) return fail("the header has two columns named " + name);
            if (count == 0)
                return fail("no column " + name + " in the row that starts " + quoted(fields[0]) +
                            ". The first row must be the header time_ns,op,id,delay_ns, with "
                            "commas and no title above it");
        }
    }

    std::string_view field(Column column) const {
        return positions[column] < fieldCount ? fields[positions[column]] : std::string_view();
    }

    void failField(Column column, const std::string &rule) {
        std::string value = field(column).empty() ? "empty" : quoted(field(column));
        fail(std::string(NAMES[column]) + " is " + value + ", but " + rule);
    }

    bool readId(IdUse &use) const {
        std::string_view text = field(ID);
        long long value = 0;
        if (equalsIgnoringCase(text.substr(0, 2), "0x"))
            return parseInteger(text.substr(2), use.magnitude, 16);
        if (!parseInteger(text, value)) return parseInteger(text, use.magnitude);
        use.magnitude = static_cast<uint64_t>(value);
        use.negative = value < 0;
        return true;
    }

    void readRow() {
        TraceRow row{0, 0, 0};
        IdUse use{0, false, static_cast<uint32_t>(rows.size())};
        if (filledCount > headerWidth) return fail("the row has more fields than the header");
        if (!parseInteger(field(TIME), row.time))
            return failField(TIME, "must be a 64-bit integer, in digits alone");
        if (!rows.empty() && row.time < rows.back().time)
            return failField(TIME, "times must not decrease, and the row before has " +
                                       std::to_string(rows.back().time));
        if (!readId(use)) return failField(ID, "must be a 64-bit integer");
        bool hasDelay = parseInteger(field(DELAY), row.delay);
        if (equalsIgnoringCase(field(OP), "cancel")) {
            if (!field(DELAY).empty() && !(hasDelay && row.delay == 0))
                return failField(DELAY, "a cancel takes no delay");
            row.delay = CANCEL;
        } else if (!equalsIgnoringCase(field(OP), "arm")) {
            return failField(OP, "must be arm or cancel");
        } else if (!hasDelay || row.delay < 0) {
            return failField(DELAY, "an arm needs a 64-bit integer from 0 up, in digits alone");
        }
        rows.push_back(row);
        ids.push_back(use);
    }

    std::vector<std::string> fields; // kept from row to row, to keep their memory
    size_t fieldCount = 0, filledCount = 0, headerWidth = 0, linesInFields = 0;
    std::array<size_t, COLUMNS> positions{};
    bool afterCr = false;
};

void parse(std::istream &file, RowReader &reader) {
    const char *badQuote = "a quotation mark is out of place or never closed";
    csv_parser state;
    csv_init(&state, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    std::unique_ptr<csv_parser, void (*)(csv_parser *)> parser(&state, csv_free);
    std::vector<char> chunk(CHUNK_BYTES);
    size_t bytesInRow = 0;
    for (bool first = true; file && reader.error.empty(); first = false) {
        file.read(chunk.data(), CHUNK_BYTES);
        std::string_view text(chunk.data(), static_cast<size_t>(file.gcount()));
        if (first && text.substr(0, 3) == "\xEF\xBB\xBF") text.remove_prefix(3);
        if (first && text.find('\0') != std::string_view::npos)
            return reader.fail("the file is binary or UTF-16. Save it as CSV in UTF-8");
        size_t line = reader.line;
        if (csv_parse(&state, text.data(), text.size(), RowReader::onField, RowReader::onRowEnd,
                      &reader) != text.size())
            reader.fail(std::string(badQuote) + ", or the separator is not a comma");
        bytesInRow = reader.line == line ? bytesInRow + text.size() : 0;
        if (bytesInRow > LONGEST_ROW)
            reader.fail(std::string("the row is longer than 1 MiB, or ") + badQuote);
    }
    if (file.bad()) reader.fail(strerror(errno));
    if (csv_fini(&state, RowReader::onField, RowReader::onRowEnd, &reader)) reader.fail(badQuote);
}

} // namespace

TraceFile readTraceFile(const std::string &path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw std::runtime_error(path + ": " + strerror(errno));
    RowReader reader;
    parse(file, reader);
    if (!reader.error.empty()) throw std::runtime_error(path + ": " + reader.error);
    if (reader.rows.empty()) throw std::runtime_error(path + ": the trace has no rows");

    // Sorting takes less memory than a hash table, and no pattern of ids can make it slow.
    std::vector<IdUse> &ids = reader.ids;
    std::sort(ids.begin(), ids.end(),
              [](const IdUse &a, const IdUse &b) { return a.id() < b.id(); });
    TraceFile trace{std::move(reader.rows), 0};
    for (size_t i = 0; i < ids.size(); i++) {
        trace.timers += i == 0 || ids[i].id() != ids[i - 1].id();
        trace.rows[ids[i].row].timer = static_cast<uint32_t>(trace.timers - 1);
    }
    return trace;
}
