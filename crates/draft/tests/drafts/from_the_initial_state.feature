Feature: Examples that start from the initial state
  @initial
  Scenario: Start
    * the visitors are 0

  Scenario: The first visitor
    When a guest arrives
    Then the visitors should be 1

  Scenario: Closing time
    When the porter locks up
    Then the visitors should be 0
