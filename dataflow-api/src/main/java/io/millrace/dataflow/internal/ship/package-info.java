/** Carries lambdas, plans and results between the driver and tasks. */
package io.millrace.dataflow.internal.ship;
