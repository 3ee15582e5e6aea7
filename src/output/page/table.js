/** @file A sortable table that keeps in the document only the rows that are in view. */

import { button, element } from './dom.js';

const TABLE_ROW_HEIGHT = 24;

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} key its name in the address
 * @property {string} title
 * @property {string} width a track of a CSS grid
 * @property {(row: Row) => Node|string} cell
 * @property {(row: Row) => number|string} value to sort by: largest number or first text first
 * @property {boolean} [isText]
 */

/**
 * @template Row
 * @typedef {object} Listing
 * @property {Column<Row>[]} columns
 * @property {Row[]} rows in the order shown
 * @property {string} order a column's key, after a minus sign if its order is turned round
 * @property {(order: string) => void} onOrder
 * @property {(row: Row) => boolean} isChosen
 * @property {(row: Row) => void} onChoose
 * @property {(row: Row, key: string) => void} [onSideways] for the left and right arrows
 * @property {string} emptyText
 */

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {string} order
 * @returns {(a: Row, b: Row) => number}
 */
export function rowComparator(columns, order) {
    const { value, isText } =
        columns.find(({ key }) => key === order.replace(/^-/, '')) ?? columns[0];
    const sign = order.startsWith('-') === Boolean(isText) ? -1 : 1;
    return (a, b) => {
        const first = value(a);
        const second = value(b);
        return first < second ? -sign : first > second ? sign : 0;
    };
}

/**
 * @param {{key: string}[]} columns
 * @param {string} wanted
 * @param {string} usual for when no column has the wanted key
 */
export function validOrder(columns, wanted, usual) {
    return columns.some(({ key }) => key === wanted.replace(/^-/, '')) ? wanted : usual;
}

/**
 * A figure over a bar that shows its share.
 * @param {string} text
 * @param {number} share from 0 to 1
 */
export function barCell(text, share) {
    const cell = element('span', 'bar', element('span', '', text));
    cell.style.setProperty('--share', `${Math.min(100, 100 * share)}%`);
    return cell;
}

/** @template Row */
export class Table {
    /** @param {HTMLElement} host */
    constructor(host) {
        this.host = host;
        this.head = element('div', 'row head');
        this.head.role = 'row';
        this.body = element('div', 'body');
        /** @type {Listing<Row>|null} */
        this.listing = null;
        host.role = 'grid';
        host.tabIndex = 0;
        host.append(this.head, this.body);
        host.addEventListener('scroll', () => this.drawRows());
        host.addEventListener('keydown', (event) => this.onKey(event));
        new ResizeObserver(() => this.drawRows()).observe(host);
    }

    /** @param {Listing<Row>} listing */
    show(listing) {
        if (listing.order !== this.listing?.order) this.host.scrollTop = 0;
        this.listing = listing;
        const focused = [...this.head.children].findIndex(
            (cell) => cell === document.activeElement,
        );
        this.host.style.setProperty(
            '--columns',
            listing.columns.map(({ width }) => width).join(' '),
        );
        this.host.ariaRowCount = String(listing.rows.length + 1);
        const headings = listing.columns.map((column) => columnHeading(column, listing));
        this.head.replaceChildren(...headings);
        headings[focused]?.focus();
        this.body.style.height = `${listing.rows.length * TABLE_ROW_HEIGHT}px`;
        this.drawRows();
    }

    drawRows() {
        const { listing, host } = this;
        if (!listing) return;
        const first = Math.floor(host.scrollTop / TABLE_ROW_HEIGHT);
        const count = Math.ceil(host.clientHeight / TABLE_ROW_HEIGHT) + 1;
        const rows = listing.rows
            .slice(first, first + count)
            .map((row) => rowElement(row, listing));
        this.body.style.paddingTop = `${first * TABLE_ROW_HEIGHT}px`;
        this.body.replaceChildren(...rows);
        if (listing.rows.length === 0) this.body.append(element('p', 'empty', listing.emptyText));
    }

    /** @param {KeyboardEvent} event */
    onKey(event) {
        const { listing, host } = this;
        if (!listing || event.altKey || !event.key.startsWith('Arrow')) return;
        event.preventDefault();
        const at = listing.rows.findIndex(listing.isChosen);
        if (event.key === 'ArrowLeft' || event.key === 'ArrowRight') {
            if (at >= 0) listing.onSideways?.(listing.rows[at], event.key);
            return;
        }
        const next = at + (event.key === 'ArrowUp' ? -1 : 1);
        if (next < 0 || next >= listing.rows.length) return;
        listing.onChoose(listing.rows[next]);
        const top = next * TABLE_ROW_HEIGHT;
        const room = host.clientHeight - this.head.offsetHeight - TABLE_ROW_HEIGHT;
        host.scrollTop = Math.min(top, Math.max(top - room, host.scrollTop));
    }
}

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Listing<Row>} listing
 */
function columnHeading({ key, title, isText }, { order, onOrder }) {
    const heading = button(
        isText ? 'text' : '',
        () => onOrder(order === key ? `-${key}` : key),
        title,
    );
    heading.role = 'columnheader';
    if (order === key || order === `-${key}`)
        heading.ariaSort = (order === key) === Boolean(isText) ? 'ascending' : 'descending';
    return heading;
}

/**
 * @template Row
 * @param {Row} row
 * @param {Listing<Row>} listing
 */
function rowElement(row, listing) {
    const cells = listing.columns.map((column) => {
        const cell = element('div', column.isText ? 'text' : '', column.cell(row));
        cell.role = 'gridcell';
        return cell;
    });
    const made = element('div', 'row', ...cells);
    made.role = 'row';
    made.ariaSelected = String(listing.isChosen(row));
    made.addEventListener('click', () => listing.onChoose(row));
    return made;
}
