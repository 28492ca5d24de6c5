Feature: A type with no values
  @types
  Scenario: Types
    * the credit is between 0 and the limit
    * the limit is -5
