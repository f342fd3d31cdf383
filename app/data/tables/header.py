"""Tells titles, the header and the data apart in the top rows of a file."""

import math
from itertools import islice
from statistics import median_high

from app.data.tables.cells import Row, is_filled, key_of, number_of
from app.data.tables.grid import TOP_ROWS
from app.data.tables.reading import DecimalMark


class TopRows:
    """Names give themselves away by being words in columns that otherwise hold numbers."""

    def __init__(self, rows: dict[int, Row], decimal: DecimalMark) -> None:
        self.rows = dict(islice(rows.items(), TOP_ROWS))
        self.filled = {number: sum(map(is_filled, row)) for number, row in self.rows.items()}
        self.usual_filled = median_high(list(self.filled.values())[len(self.rows) // 2 :])
        # A title fills half a row at most.
        self.wide = [number for number, filled in self.filled.items() if 2 * filled > self.usual_filled]
        self.values = {n: [number_of(cell, decimal) for cell in row] for n, row in self.rows.items()}
        width = max(map(len, self.rows.values()))
        self.number_places = [place for place in range(width) if self._holds_numbers(place)]

    def find_header(self) -> int:
        """The number of the row that holds the column names, or 0."""
        full = [number for number in self.wide if self.filled[number] >= self.usual_filled]
        if not self.number_places:
            return 0 if self._recurs(full[0]) else full[0]
        first_data = next((number for number in full if not self._is_wordy(number)), math.inf)
        above = [number for number in self.wide if number < first_data and self._is_wordy(number)]
        # Group names and units repeat themselves or leave cells empty, so the header is the most varied.
        variety = {number: len(set(map(key_of, self.rows[number])) - {""}) for number in above}
        best = [number for number in above if variety[number] == max(variety.values())]
        return max((number for number in best if number - 1 not in best), default=0)

    def first_data_row(self, header: int) -> int:
        """Data starts after the header and its row of units or, without a header, after the titles."""
        if header == 0:
            return next(n for n in self.rows if n in self.wide or self._is_data_with_gaps(n))
        numbers, words = self._tally(header + 1)
        # One word in an otherwise ordinary row is a slip, which must be reported rather than skipped.
        stands_alone = words == self.filled.get(header + 1) and words < self.usual_filled
        is_units = numbers == 0 and (words > 1 or stands_alone)
        return header + 2 if is_units else header + 1

    def _holds_numbers(self, place: int) -> bool:
        values = [self.values[number][place] for number in self.wide if place < len(self.values[number])]
        return sum(map(math.isfinite, values)) >= max(1, sum(map(math.isinf, values)))

    def _tally(self, number: int) -> tuple[int, int]:
        """How many numbers and how many words a row has in the columns of numbers."""
        row = self.values.get(number, [])
        values = [row[place] for place in self.number_places if place < len(row)]
        return sum(map(math.isfinite, values)), sum(map(math.isinf, values))

    def _is_wordy(self, number: int) -> bool:
        numbers, words = self._tally(number)
        return words >= max(1, numbers)

    def _is_data_with_gaps(self, number: int) -> bool:
        return self._tally(number)[0] > 0 and not self._is_wordy(number)

    def _recurs(self, number: int) -> bool:
        """Whether most of a row's words appear again further down, as categories do and names do not."""
        below = {pair for n in self.wide if n > number for pair in enumerate(map(key_of, self.rows[n]))}
        words = {pair for pair in enumerate(map(key_of, self.rows[number])) if pair[1]}
        return 2 * len(words & below) > len(words)
