/** Linear models: their file, and how well they predict. */
package org.atoll.trainer.model;
