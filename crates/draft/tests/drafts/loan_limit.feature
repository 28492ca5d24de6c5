Feature: Other books count
  @types
  Scenario: Types
    * the shelf is a set of books

  Scenario: A second book
    Given "Ada" holds "Dune"
    And "Emma" is in the shelf
    When "Ada" borrows "Emma"
    Then "Ada" should hold "Emma"
    And "Emma" should not be in the shelf

  Scenario: A third book
    Given "Ada" holds "Dune"
    And "Ada" holds "Kim"
    And "Emma" is in the shelf
    When "Ada" borrows "Emma"
    Then it should be refused
