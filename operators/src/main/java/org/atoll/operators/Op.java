package org.atoll.operators;

/** How a reduction combines two values. */
public enum Op {
    SUM
}
