/** The trainer's only API: a trained model, for use in a program. */
package org.atoll.examples.model;
