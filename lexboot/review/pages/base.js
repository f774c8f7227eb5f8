"use strict";

const $ = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");

/** Strings among the children become text nodes, so nothing from a corpus is ever read as markup. */
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}
